// swift-tools-version:6.0
import PackageDescription

let package = Package(
    name: "libassoc",
    products: [
        .library(name: "Assoc", targets: ["Assoc"]),
        .library(name: "CAssoc", targets: ["CAssoc"]),
    ],
    targets: [
        .target(
            name: "CAssoc", path: ".", exclude: ["src/objc", "src/CMakeLists.txt"], sources: ["src"],
            cSettings: [
                .headerSearchPath("src"), .define("_GNU_SOURCE"), .define("NDEBUG"),
                .define("ASSOC_INLINE_RCU", .when(configuration: .release)),
            ],
            linkerSettings: [.linkedLibrary("urcu-bp")]),
        .target(name: "AssocHost", dependencies: ["CAssoc"], path: "swift/AssocHost"),
        .target(name: "Assoc", dependencies: ["AssocHost"], path: "swift/Assoc"),
    ],
    cLanguageStandard: .gnu11
)
