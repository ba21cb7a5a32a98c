fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=fgd.proto");
    // protox compiles the contract in process, so building needs no protoc.
    let contract = protox::compile(["fgd.proto"], ["."])?;
    tonic_prost_build::configure()
        .build_transport(false)
        .generate_default_stubs(true)
        .compile_fds(contract)?;
    Ok(())
}
