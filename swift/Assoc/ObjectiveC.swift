// Associated objects, as the ObjectiveC module declares them on Apple's platforms.
internal import protocol Foundation.NSCopying

/// How `objc_setAssociatedObject` holds a value. Every get and set is atomic under all five.
public enum objc_AssociationPolicy: UInt, Sendable {
    /// Holds a class instance weakly, so it never dangles. Any other value is kept.
    case OBJC_ASSOCIATION_ASSIGN = 0
    case OBJC_ASSOCIATION_RETAIN_NONATOMIC = 1
    /// Keeps a copy of an instance that conforms to `NSCopying`. Any other value is kept as it is.
    case OBJC_ASSOCIATION_COPY_NONATOMIC = 3
    case OBJC_ASSOCIATION_RETAIN = 0o1401
    case OBJC_ASSOCIATION_COPY = 0o1403
}

/// Gives `object` a value under `key`, or removes that value if `value` is nil.
///
/// The value is released when its owner is reaped, which is some time after its deinit.
public func objc_setAssociatedObject(
    _ object: Any, _ key: UnsafeRawPointer, _ value: Any?, _ policy: objc_AssociationPolicy
) {
    if policy == .OBJC_ASSOCIATION_RETAIN || policy == .OBJC_ASSOCIATION_RETAIN_NONATOMIC,
        let owner = plainInstance(in: object), let value, let stored = plainInstance(in: value)
    {
        Store.set(at: owner, key, stored, false)
        _fixLifetime(object)
        return _fixLifetime(value)
    }
    let owner = owner(object)
    guard let value else { return Store.remove(owner, key) }
    guard var stored = instance(in: value) else {
        return Store.set(owner, key, AnyBox(value), weakly: false)
    }
    if policy == .OBJC_ASSOCIATION_COPY || policy == .OBJC_ASSOCIATION_COPY_NONATOMIC,
        let copy = (stored as? any NSCopying)?.copy(with: nil)
    {
        stored = instance(in: copy) ?? AnyBox(copy)
    }
    Store.set(owner, key, stored, weakly: policy == .OBJC_ASSOCIATION_ASSIGN)
}

/// Returns the value that `object` has under `key`.
public func objc_getAssociatedObject(_ object: Any, _ key: UnsafeRawPointer) -> Any? {
    let found =
        if let owner = plainInstance(in: object) {
            Store.adopt(Store.retained(at: owner, key))
        } else {
            Store.get(owner(object), key)
        }
    _fixLifetime(object)
    guard let stored = found else { return nil }
    return type(of: stored) == AnyBox.self ? unsafeDowncast(stored, to: AnyBox.self).value : stored
}

/// Removes all of the object's values, those under an `AssociatedKey` too.
public func objc_removeAssociatedObjects(_ object: Any) {
    Store.removeAll(owner(object))
}

private final class AnyBox {
    let value: Any

    init(_ value: Any) {
        self.value = value
    }
}

/// The address of `value` if it is simply a class instance, which takes no retain to find.
private func plainInstance(in value: Any) -> Store.Address? {
    func address<Value>(_ value: Value) -> Store.Address? {
        Value.self is AnyClass ? unsafeBitCast(value, to: Store.Address.self) : nil
    }
    return _openExistential(value, do: address)
}

/// The class instance that `value` is, inside any existentials and optionals. A bare cast would box
/// any other value, and takes longer than a whole get.
@usableFromInline
func instance(in value: Any) -> AnyObject? {
    if let address = plainInstance(in: value) {
        defer { _fixLifetime(value) }
        return Unmanaged.fromOpaque(address).takeUnretainedValue()
    }
    if type(of: value) is AnyClass { return value as AnyObject }
    guard type(of: value) is any AnyOptional.Type else { return nil }
    return (value as! any AnyOptional).wrapped.flatMap(instance)
}

private protocol AnyOptional {
    var wrapped: Any? { get }
}

extension Optional: AnyOptional {
    fileprivate var wrapped: Any? { map { $0 } }
}

/// As on Apple's platforms, a class is an owner too. Any other value gets a new box each time, and
/// so keeps nothing.
private func owner(_ object: Any) -> AnyObject {
    if let instance = instance(in: object) { return instance }
    guard let type = object as? AnyClass else { return object as AnyObject }
    let key = unsafeBitCast(type, to: UnsafeRawPointer.self)
    return Store.get(standIns, key) ?? Store.getOrSet(standIns, key, AnyBox(type), weakly: false)
}

/// On Linux a class is not an object. This holds one for each class, under the class's address.
nonisolated(unsafe) private let standIns = AnyBox(())
