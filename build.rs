//! Sets `cfg(optimised)`. Without optimisation, forced inlining gives a function the stack frames of
//! all its callees at once, and the search would overflow its thread's stack.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimised");
    }
}
