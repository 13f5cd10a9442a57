import Assoc
import CAssoc
import Foundation
import Synchronization
import XCTest

private final class Owner: Sendable {}

private protocol Delegate: AnyObject, Sendable {}

private final class Counted: Delegate {
    static let alive = Atomic(0)
    let number: Int

    init(_ number: Int = 0) {
        self.number = number
        Self.alive.add(1, ordering: .relaxed)
    }
    deinit { Self.alive.subtract(1, ordering: .relaxed) }
}

private var alive: Int { Counted.alive.load(ordering: .relaxed) }

private let counted = AssociatedKey<Counted>()
private let label = AssociatedKey<String>()
private let delegate = AssociatedKey<any Delegate>.weak()
nonisolated(unsafe) private var rawKey: UInt8 = 0

/// Written for Apple's platforms.
extension Owner {
    fileprivate var frame: CGRect? {
        get { objc_getAssociatedObject(self, &rawKey) as? CGRect }
        set { objc_setAssociatedObject(self, &rawKey, newValue, .OBJC_ASSOCIATION_RETAIN_NONATOMIC) }
    }
}

/// Unlike `as Any`, this can put one existential inside another.
@inline(never) private func erase<Value>(_ values: [Value]) -> Any { values[0] }

/// Joins the threads, so that none of them still holds what `work` has captured.
private func onFourThreads(_ work: @escaping @Sendable (Int) -> Void) {
    final class Job {
        let run: () -> Void
        init(_ run: @escaping () -> Void) { self.run = run }
    }
    let threads = (0..<4).map { index in
        var thread = pthread_t()
        let job = Unmanaged.passRetained(Job { work(index) }).toOpaque()
        let status = pthread_create(
            &thread, nil,
            {
                Unmanaged<Job>.fromOpaque($0!).takeRetainedValue().run()
                return nil
            }, job)
        precondition(status == 0)
        return thread
    }
    for thread in threads { pthread_join(thread, nil) }
}

final class AssocTests: XCTestCase {
    override func tearDown() {
        reapAssociatedObjects()
        XCTAssertEqual(alive, 0, "a value leaked")
    }

    func testApplesSignatures() {
        let set: (Any, UnsafeRawPointer, Any?, objc_AssociationPolicy) -> Void = objc_setAssociatedObject
        let get: (Any, UnsafeRawPointer) -> Any? = objc_getAssociatedObject
        let remove: (Any) -> Void = objc_removeAssociatedObjects
        let owner = Owner()
        for policy in [0, 1, 3, 769, 771].map({ objc_AssociationPolicy(rawValue: $0)! }) {
            let value = Counted()
            set(owner, &rawKey, value, policy)
            XCTAssertIdentical(get(owner, &rawKey) as? Counted, value)
            set(owner, &rawKey, [1, 2], policy)
            XCTAssertEqual(get(owner, &rawKey) as? [Int], [1, 2])
            label[owner] = "typed"
            remove(owner)
            XCTAssertNil(get(owner, &rawKey))
            XCTAssertNil(label[owner])
        }
    }

    func testAnExtensionKeepsAStruct() {
        let owner = Owner()
        owner.frame = CGRect(x: 1, y: 2, width: 3, height: 4)
        XCTAssertEqual(owner.frame?.height, 4)
        XCTAssertNil(Owner().frame)
        owner.frame = nil
        XCTAssertNil(objc_getAssociatedObject(owner, &rawKey))
    }

    func testAnAssignedValueNeverDangles() {
        let owner = Owner()
        let disguises: [(Counted) -> Any] = [
            { $0 }, { $0 as AnyObject }, { $0 as any Delegate }, { Optional($0) as Any },
            { erase([$0 as any Sendable]) }, { erase([$0 as Any]) }, { erase([Optional($0 as Any)]) },
        ]
        for disguise in disguises {
            withExtendedLifetime(Counted()) { value in
                objc_setAssociatedObject(owner, &rawKey, disguise(value), .OBJC_ASSOCIATION_ASSIGN)
                XCTAssertIdentical(objc_getAssociatedObject(owner, &rawKey) as? Counted, value)
            }
            XCTAssertEqual(alive, 0)
            XCTAssertNil(objc_getAssociatedObject(owner, &rawKey))
        }
    }

    func testTheCopyPoliciesCopy() {
        let owner = Owner()
        for policy in [objc_AssociationPolicy.OBJC_ASSOCIATION_COPY, .OBJC_ASSOCIATION_COPY_NONATOMIC] {
            let list = NSMutableArray(array: [1])
            objc_setAssociatedObject(owner, &rawKey, list, policy)
            list.add(2)
            XCTAssertEqual((objc_getAssociatedObject(owner, &rawKey) as? NSArray)?.count, 1)
        }
    }

    func testAnOwnerIsTheSameUnderAnyType() {
        let owner = Counted()
        objc_setAssociatedObject(owner, &rawKey, 7, .OBJC_ASSOCIATION_RETAIN)
        for same in [owner as AnyObject, owner as any Delegate, Optional(owner) as Any] as [Any] {
            XCTAssertEqual(objc_getAssociatedObject(same, &rawKey) as? Int, 7)
        }
    }

    func testAClassIsAnOwnerAndAStructIsNot() {
        objc_setAssociatedObject(Owner.self, &rawKey, 1, .OBJC_ASSOCIATION_RETAIN)
        objc_setAssociatedObject(CGRect.zero, &rawKey, Counted(), .OBJC_ASSOCIATION_RETAIN)
        reapAssociatedObjects()
        XCTAssertEqual(objc_getAssociatedObject(type(of: Owner()), &rawKey) as? Int, 1)
        XCTAssertNil(objc_getAssociatedObject(Counted.self, &rawKey))
        XCTAssertNil(objc_getAssociatedObject(CGRect.zero, &rawKey))
    }

    func testTypedKeysAreDistinctAndHoldAnyType() {
        let owner = Owner()
        let (optional, closure) = (AssociatedKey<Int?>(), AssociatedKey<() -> Int>())
        let (existential, object) = (AssociatedKey<any Delegate>(), AssociatedKey<AnyObject>())
        label[owner] = "one"
        label[owner]?.append(" two")
        optional[owner] = .some(nil)
        closure[owner] = { 5 }
        existential[owner] = Counted(6)
        object[owner] = Counted(7)
        XCTAssertEqual(label[owner], "one two")
        XCTAssertEqual(optional[owner], .some(nil))
        XCTAssertEqual(closure[owner]?(), 5)
        XCTAssertEqual((existential[owner] as? Counted)?.number, 6)
        XCTAssertEqual((object[owner] as? Counted)?.number, 7)
        XCTAssertNil(AssociatedKey<String>()[owner])
        existential[owner] = nil
        XCTAssertEqual(alive, 1)
    }

    func testAWeakKeyForgetsItsValue() {
        let owner = Owner()
        withExtendedLifetime(Counted()) { value in
            delegate[owner] = value
            XCTAssertIdentical(delegate.value(for: owner) { Counted() }, value)
        }
        XCTAssertNil(delegate[owner])
        XCTAssertEqual((delegate.value(for: owner) { Counted(2) } as? Counted)?.number, 2)
    }

    func testACreationThatThrowsStoresNothing() {
        let owner = Owner()
        XCTAssertThrowsError(try label.value(for: owner) { throw CancellationError() })
        XCTAssertNil(label[owner])
    }

    func testRacingCreationsHaveOneWinner() {
        let owners = (0..<20_000).map { _ in Owner() }
        let seen = Mutex(Set<[Int]>())
        onFourThreads { thread in
            let winners = owners.map { owner in
                counted.value(for: owner) {
                    sched_yield()
                    return Counted(thread)
                }.number
            }
            _ = seen.withLock { $0.insert(winners) }
        }
        XCTAssertEqual(seen.withLock { $0.count }, 1)
        XCTAssertEqual(alive, owners.count)
        withExtendedLifetime(owners) {}
    }

    func testValuesGoWhenTheirOwnerIsReaped() {
        final class Backlink {
            unowned let owner: AnyObject
            init(_ owner: AnyObject) { self.owner = owner }
        }
        func dropAChain() {
            let head = Counted()
            var last = head
            for _ in 1..<100_000 { last = counted.value(for: last) { Counted() } }
            AssociatedKey<Backlink>()[last] = Backlink(last)
            withExtendedLifetime(head) {}
        }
        dropAChain()
        XCTAssertEqual(alive, 99_999)
        XCTAssertEqual(reapAssociatedObjects(), 100_000)
    }

    func testAChainThatWasBuiltFromItsTailGoesToo() {
        var head: Counted? = Counted()
        for _ in 0..<100_000 {
            let next = Counted()
            counted[next] = head
            head = next
        }
        head = nil
        XCTAssertEqual(reapAssociatedObjects(), 100_000)
    }

    func testAnOwnerThatIsEmptiedAndRefilledIsReapedOnce() {
        withExtendedLifetime(Owner()) { owner in
            for _ in 0..<100 {
                counted[owner] = Counted()
                counted[owner] = nil
                counted[owner] = Counted()
                objc_removeAssociatedObjects(owner)
            }
            counted[owner] = Counted()
        }
        XCTAssertEqual(reapAssociatedObjects(), 1)
    }

    func testNewOwnersKeepTheDeadFewerThanTheLive() {
        let live = (0..<20_000).map { _ in Owner() }
        for owner in live { label[owner] = "live" }
        var most = 0
        for _ in 0..<100_000 {
            counted[Owner()] = Counted()
            most = max(most, alive)
        }
        XCTAssertLessThanOrEqual(most, live.count)
        XCTAssert(live.allSatisfy { label[$0] == "live" })
    }

    func testAValuesDeinitMayMakeOwnersAndReap() {
        final class Busy {
            deinit {
                for _ in 0..<3 { counted[Owner()] = Counted() }
                reapAssociatedObjects()
            }
        }
        let busy = AssociatedKey<Busy>()
        for _ in 0..<1000 { busy[Owner()] = Busy() }
        reapAssociatedObjects()
        XCTAssertEqual(alive, 0)
    }

    func testADeinitMayReadButStoresNothing() {
        final class Dying {
            deinit {
                XCTAssertEqual(label[self], "last words")
                counted[self] = Counted()
                XCTAssertEqual(counted.value(for: self) { Counted(3) }.number, 3)
                XCTAssertNil(counted[self])
            }
        }
        label[Dying()] = "last words"
        XCTAssertEqual(reapAssociatedObjects(), 1)
    }

    func testNothingIsInheritedLostOrLeakedAmongThreads() {
        let rounds = 150_000
        onFourThreads { thread in
            var held = [(owner: Owner, number: Int)?](repeating: nil, count: 64)
            var addresses = Set<ObjectIdentifier>()
            var (inherited, lost) = (0, 0)
            for number in 0..<rounds {
                let owner = Owner()
                addresses.insert(ObjectIdentifier(owner))
                if counted[owner] != nil || owner.frame != nil { inherited += 1 }
                counted[owner] = Counted(number)
                owner.frame = .zero
                if let old = held[number % held.count],
                    counted[old.owner]?.number != old.number || old.owner.frame == nil
                {
                    lost += 1
                }
                held[number % held.count] = (owner, number)
                if thread == 0 && number % 1000 == 0 { reapAssociatedObjects() }
            }
            XCTAssertEqual([inherited, lost], [0, 0])
            XCTAssertLessThan(addresses.count, rounds, "no address was reused")
        }
        XCTAssertLessThanOrEqual(alive, 8192 + 4 * 64)
    }

    func testTheCHeaderNeedsNoCasts() {
        var config = assoc_config()
        config.size = MemoryLayout<assoc_config>.size
        config.flags = ASSOC_MANUAL_COLLECT | ASSOC_KEY_AS_CONTEXT
        var store: OpaquePointer?
        XCTAssertEqual(assoc_store_create(&config, &store), ASSOC_OK)
        let word = UnsafeMutableRawPointer(bitPattern: 8)
        XCTAssertEqual(assoc_set(store, word, nil, word, ASSOC_ASSIGN | ASSOC_SYSTEM), ASSOC_OK)
        var stats = assoc_stats()
        stats.size = MemoryLayout<assoc_stats>.size
        XCTAssertEqual(assoc_sweep(store, 0, 1, { _, _, _, _, _ in ASSOC_REMOVE }, nil), ASSOC_OK)
        assoc_collect(store)
        XCTAssertEqual(assoc_get_stats(store, &stats), ASSOC_OK)
        XCTAssertEqual(stats.associations, 0)
        XCTAssertLessThanOrEqual(stats.bytes, ASSOC_BYTES_FIXED)
        assoc_store_destroy(store)
    }
}
