// swift-tools-version:6.0
// Uses the package as anybody's would. ci/swift puts its git repository at the URL.
import PackageDescription

let assoc = Target.Dependency.product(name: "Assoc", package: "libassoc")

let package = Package(
    name: "Checks",
    dependencies: [.package(url: Context.environment["ASSOC_URL"]!, from: "0.3.0")],
    targets: [
        .executableTarget(name: "Benchmark", dependencies: [assoc]),
        .testTarget(
            name: "AssocTests", dependencies: [assoc, .product(name: "CAssoc", package: "libassoc")]),
    ]
)
