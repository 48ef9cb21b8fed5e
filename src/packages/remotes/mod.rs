//! Installing packages that are not in a repository.

crate::builtin_modules! {
    files {
        mod sources;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("remotes", "2.5.0", "Installing from GitHub and other places", BUILTINS).lacking(
        "install_bioc install_bitbucket install_cran install_deps install_dev install_git \
         install_gitlab install_svn install_version update_packages",
    );
