use betahat::system::allocator::{self, Allocator};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() -> std::process::ExitCode {
    allocator::keep_freed_blocks();
    allocator::report_fatal_refusals();
    betahat::front::terminal::main()
}
