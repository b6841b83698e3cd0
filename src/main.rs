fn main() -> std::process::ExitCode {
    flang_verify::main()
}
