//! The passes of relane: structuring, SSA, lane mapping and resources.
