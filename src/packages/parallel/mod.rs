//! The forms of `lapply` that R's package parallel shares out. Here one task follows another.

crate::builtin_modules! {
    files {
        mod applying;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("parallel", "4.5.3", "The parallel forms of lapply, run in turn", BUILTINS)
        .lacking(
            "clusterApply clusterCall clusterEvalQ clusterExport clusterSetRNGStream makeCluster \
         makeForkCluster makePSOCKcluster mcmapply mcparallel parApply parLapply parSapply \
         stopCluster",
        );
