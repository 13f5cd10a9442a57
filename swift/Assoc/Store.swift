// The one store under both interfaces. Everything in it is a class instance.
internal import AssocHost

/// Releases the values of every owner that has died, and returns how many owners that was.
///
/// Without this call, that happens a little at a time, as new owners get their first values.
/// In the deinit of a value that is being reaped, it does nothing.
@discardableResult
public func reapAssociatedObjects() -> Int {
    assoc_swift_reap(store)
}

nonisolated(unsafe) private let store = assoc_swift_create()

/// Holds a value that is not a class instance.
@usableFromInline
final class Box<Value> {
    @usableFromInline let value: Value

    @inlinable init(_ value: Value) {
        self.value = value
    }
}

/// Objects cross into this module as addresses, which spares each call several retains. An owner
/// has to outlive the call, or the call could meet the next object at its address. `_fixLifetime`
/// is the body of `withExtendedLifetime`, which Swift 6.0 does not inline.
@usableFromInline
enum Store {
    @usableFromInline typealias Address = UnsafeMutableRawPointer

    @inlinable @inline(__always)
    static func get(_ owner: AnyObject, _ key: UnsafeRawPointer) -> AnyObject? {
        defer { _fixLifetime(owner) }
        return adopt(retained(at: address(of: owner), key))
    }

    /// `Instance` must be a class, or `AnyObject`.
    @inlinable @inline(__always)
    static func set<Instance>(
        _ owner: AnyObject, _ key: UnsafeRawPointer, _ value: Instance, weakly: Bool
    ) {
        set(at: address(of: owner), key, unsafeBitCast(value, to: Address.self), weakly)
        _fixLifetime(owner)
        _fixLifetime(value)
    }

    @usableFromInline
    static func remove(_ owner: AnyObject, _ key: UnsafeRawPointer) {
        set(at: address(of: owner), key, nil, false)
        _fixLifetime(owner)
    }

    /// Returns the value that was there, or else `value`.
    @usableFromInline
    static func getOrSet(
        _ owner: AnyObject, _ key: UnsafeRawPointer, _ value: AnyObject, weakly: Bool
    ) -> AnyObject {
        defer { _fixLifetime((owner, value)) }
        return adopt(assoc_swift_get_or_set(store, address(of: owner), key, address(of: value), weakly))!
    }

    static func removeAll(_ owner: AnyObject) {
        assoc_swift_remove_all(store, address(of: owner))
        _fixLifetime(owner)
    }

    @inlinable static func adopt(_ retained: Address?) -> AnyObject? {
        guard let retained else { return nil }
        return Unmanaged.fromOpaque(retained).takeRetainedValue()
    }

    @inlinable static func address(of object: AnyObject) -> Address {
        Unmanaged.passUnretained(object).toOpaque()
    }

    @usableFromInline
    static func retained(at owner: Address, _ key: UnsafeRawPointer) -> Address? {
        assoc_get_retained(store, owner, key)
    }

    @usableFromInline
    static func set(at owner: Address, _ key: UnsafeRawPointer, _ value: Address?, _ weakly: Bool) {
        assoc_swift_set(store, owner, key, value, weakly)
    }
}
