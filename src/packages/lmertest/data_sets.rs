//! The small sets that R's package lmerTest has, each with its original source.

use crate::library::datasets::loading::data_sets;

data_sets! {
    "carrots" "How 103 consumers rated twelve kinds of carrot. From Per Bruun Brockhoff."
    "ham" "How 81 consumers rated four dry-cured hams. From Næs, Lengard, \
           Johansen and Hersleth (2010)."
    "TVbo" "How eight assessors scored three television sets showing four pictures. From Bang \
            and Olufsen, by way of Kuznetsova, Brockhoff and Christensen (2017)."
}
