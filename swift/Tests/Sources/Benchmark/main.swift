// Races Assoc against a Mutex around a Dictionary, on one thread. Prints median nanoseconds of the
// process's CPU time, which includes the library's own thread.
import Assoc
import Foundation
import Synchronization

final class Owner {}
final class Value: Sendable {}

protocol Contender {
    func get(_ owner: Owner) -> Value?
    func set(_ owner: Owner, _ value: Value)
}

struct Typed: Contender {
    let key = AssociatedKey<Value>()

    func get(_ owner: Owner) -> Value? { key[owner] }
    func set(_ owner: Owner, _ value: Value) { key[owner] = value }
}

struct Untyped: Contender {
    let key = UnsafeRawPointer(UnsafeMutablePointer<UInt8>.allocate(capacity: 1))

    func get(_ owner: Owner) -> Value? { objc_getAssociatedObject(owner, key) as? Value }
    func set(_ owner: Owner, _ value: Value) {
        objc_setAssociatedObject(owner, key, value, .OBJC_ASSOCIATION_RETAIN)
    }
}

/// One dictionary for one key. To inherit nothing, an entry holds its owner weakly. The dead are
/// dropped whenever the dictionary has doubled.
final class Locked: Contender {
    struct Entry: @unchecked Sendable {
        weak var owner: Owner?
        var value: Value
    }
    let state = Mutex((entries: [ObjectIdentifier: Entry](), limit: 1024))

    func get(_ owner: Owner) -> Value? {
        let id = ObjectIdentifier(owner)
        return state.withLock { state in state.entries[id].flatMap { $0.owner == nil ? nil : $0.value } }
    }
    func set(_ owner: Owner, _ value: Value) {
        let (id, entry) = (ObjectIdentifier(owner), Entry(owner: owner, value: value))
        state.withLock { state in
            state.entries[id] = entry
            guard state.entries.count > state.limit else { return }
            state.entries = state.entries.filter { $0.value.owner != nil }
            state.limit = max(1024, 2 * state.entries.count)
        }
    }
}

/// The least that a lock can cost. It is wrong: a new object inherits a dead one's value.
final class Careless: Contender {
    let entries = Mutex([ObjectIdentifier: Value]())

    func get(_ owner: Owner) -> Value? {
        let id = ObjectIdentifier(owner)
        return entries.withLock { $0[id] }
    }
    func set(_ owner: Owner, _ value: Value) {
        let id = ObjectIdentifier(owner)
        entries.withLock { $0[id] = value }
    }
}

let (steps, rounds) = (1 << 15, 41)
let owners = (0..<1024).map { _ in Owner() }

/// A pass of gets, a pass of sets, and a pass of lives: make an owner, set, get, and drop it.
@MainActor func passes(of contender: some Contender) -> [() -> Void] {
    let (owners, steps, value) = (owners, steps, Value())
    for owner in owners { contender.set(owner, value) }
    return [
        { for step in 0..<steps { precondition(contender.get(owners[step & 1023]) === value) } },
        { for step in 0..<steps { contender.set(owners[step & 1023], value) } },
        {
            for _ in 0..<steps {
                let (owner, value) = (Owner(), Value())
                contender.set(owner, value)
                precondition(contender.get(owner) === value)
            }
        },
    ]
}

let contenders = [
    ("`AssociatedKey`", passes(of: Typed())),
    ("`objc_` functions", passes(of: Untyped())),
    ("`Mutex` and `Dictionary`", passes(of: Locked())),
    ("the same, ignoring deaths", passes(of: Careless())),
]
var times = contenders.map { $0.1.map { _ in [Int]() } }
for _ in 0..<rounds {
    for column in 0..<3 {
        for (row, contender) in contenders.enumerated() {
            let start = clock()
            contender.1[column]()
            times[row][column].append((clock() - start) * 1000 / steps)
        }
    }
}
print("| ns | get | set | an owner's life |\n|---|--:|--:|--:|")
for (contender, row) in zip(contenders, times) {
    let medians = row.map { String($0.sorted()[rounds / 2]) }
    print("| \(contender.0) | \(medians.joined(separator: " | ")) |")
}
