fn main() -> std::process::ExitCode {
    relane::main()
}
