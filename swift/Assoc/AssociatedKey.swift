internal import Synchronization

/// A key under which any class instance can hold a `Value`.
///
///     let nickname = AssociatedKey<String>()
///     nickname[view] = "sidebar"
///
/// Each key that is made differs from all others. Any threads may use it at once, on the same
/// owner too. A value is released when its owner is reaped, which is some time after its deinit.
@frozen
public struct AssociatedKey<Value> {
    @frozen @usableFromInline
    enum Storage { case instance, box, weak }

    @usableFromInline let number: UInt
    @usableFromInline let storage: Storage

    /// Makes a key that keeps its values alive.
    public init() {
        self.init(Value.self is AnyClass ? .instance : .box)
    }

    /// Makes a key that does not keep its values alive, and reads as nil once one has died.
    ///
    /// Its values must be class instances. `Value` may be a protocol, as for a delegate.
    public static func weak() -> Self {
        Self(.weak)
    }

    private init(_ storage: Storage) {
        number = nextNumber.add(1, ordering: .relaxed).oldValue
        self.storage = storage
    }

    /// The owner's value. Setting nil removes it.
    @inlinable
    public subscript(owner: AnyObject) -> Value? {
        @inline(__always) get {
            guard let stored = Store.get(owner, key) else { return nil }
            return storage == .instance ? unsafeBitCast(stored, to: Value.self) : unwrap(stored)
        }
        @inline(__always) nonmutating set {
            guard let newValue else { return Store.remove(owner, key) }
            if storage == .instance {
                Store.set(owner, key, newValue, weakly: false)
            } else {
                Store.set(owner, key, wrap(newValue), weakly: storage == .weak)
            }
        }
    }

    /// Returns the owner's value, which `create` makes if there is none.
    ///
    /// Threads that race here may each call `create`, but they all get the same value.
    @inlinable
    public func value<Failure>(
        for owner: AnyObject, orCreate create: () throws(Failure) -> Value
    ) throws(Failure) -> Value {
        if let value = self[owner] { return value }
        return unwrap(Store.getOrSet(owner, key, wrap(try create()), weakly: storage == .weak))
    }

    @inlinable var key: UnsafeRawPointer { UnsafeRawPointer(bitPattern: number).unsafelyUnwrapped }

    @inlinable @inline(never) func wrap(_ value: Value) -> AnyObject {
        switch storage {
        case .instance: return unsafeBitCast(value, to: AnyObject.self)
        case .box: return Box(value)
        case .weak:
            guard let instance = instance(in: value) else {
                fatalError("Assoc: a weak key needs a class instance, not \(type(of: value as Any))")
            }
            return instance
        }
    }

    @inlinable @inline(never) func unwrap(_ stored: AnyObject) -> Value {
        switch storage {
        case .instance: unsafeBitCast(stored, to: Value.self)
        case .box: unsafeDowncast(stored, to: Box<Value>.self).value
        case .weak: stored as! Value
        }
    }
}

/// A key carries its values from one thread to another.
extension AssociatedKey: Sendable where Value: Sendable {}

/// No address is as high as these numbers, and none is used twice, so a key finds only its own type.
private let nextNumber = Atomic<UInt>(0xA550_C000_0000_0000)
