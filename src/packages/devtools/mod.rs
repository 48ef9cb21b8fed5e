//! What course notes take from devtools: its ways to install.

crate::builtin_modules! {}

use crate::eval::Package;

pub const PACKAGE: Package = Package::new("devtools", "2.4.6", "Installing from GitHub", BUILTINS)
    .reexporting(&[("remotes", &["install_github", "install_local", "install_url"])])
    .lacking(
        "build check create document install install_bitbucket install_git install_gitlab \
         install_version load_all session_info source_gist source_url test",
    );
