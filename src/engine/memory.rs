//! How much memory the machine has. Linux grants far more than that, and kills whoever uses it.

/// The smaller of the physical memory and the container's limit, where the system tells.
pub(crate) fn total_bytes() -> Option<u64> {
    let read = |path| std::fs::read_to_string(path).ok();
    let physical = read("/proc/meminfo").and_then(|text| {
        let kilobytes = text.strip_prefix("MemTotal:")?.split_whitespace().next()?;
        Some(kilobytes.parse::<u64>().ok()? * 1024)
    });
    let container = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"]
        .into_iter()
        .filter_map(|path| read(path)?.trim().parse().ok());
    container.chain(physical).min()
}
