fn main() -> std::process::ExitCode {
    fgd_mcp_proxy::main()
}
