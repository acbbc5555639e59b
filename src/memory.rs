//! How much memory the machine has. Linux grants far more than that, and kills whoever uses it.

/// The smaller of the physical memory and the container's limit, where the system tells.
pub(crate) fn total_bytes() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let total = Some(system.total_memory()).filter(|&total| total > 0)?;
    Some(system.cgroup_limits().map_or(total, |limits| limits.total_memory.min(total)))
}
