//! The package scales: breaks, labels, transformations and palettes. ggplot2 is built on these.

pub mod settings;

crate::builtin_modules! {
    files {
        pub mod breaks;
        pub mod colours;
        mod numbers;
        pub mod palettes;
        pub mod ranges;
        pub mod transforms;
    }
}

use crate::eval::Package;

pub const PACKAGE: Package =
    Package::new("scales", "1.4.0", "Breaks, labels and palettes for axes and legends", BUILTINS)
        .lacking(LACKING);

const LACKING: &str = "breaks_exp breaks_timespan col_bin col_darker col_factor col_lighter \
    col_mix col_numeric col_quantile col_saturate col_shift cut_long_scale cut_si cut_time_scale \
    label_bytes label_date_short label_dictionary label_glue label_number_auto label_number_si \
    label_ordinal label_timespan oob_censor_any oob_discard oob_squish_any oob_squish_infinite \
    ordinal ordinal_english ordinal_format ordinal_french ordinal_spanish pal_area pal_dichromat \
    pal_identity pal_linetype pal_rescale pal_shape trans_range \
    transform_asinh transform_asn transform_atanh transform_compose transform_date transform_hms \
    transform_modulus transform_probability transform_time transform_timespan transform_yj";
