//! The scripts that `ralph init` writes.

mod loop_sh {
    crate::fault_tests!(crate::harness::LOOP_SH);
}

mod ralph_sh {
    crate::fault_tests!(crate::harness::RALPH_SH, #[ignore = "needs jq"]);
}
