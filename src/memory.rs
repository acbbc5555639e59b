//! Finds out how much memory the machine has, and asks for huge pages.
//!
//! Linux lets a process allocate far more memory than exists, and kills the process when it uses
//! it. So large allocations are checked against the total first.

use std::path::Path;

/// The physical memory or the container's limit, whichever is smaller. Returns `None` if the system
/// does not report its memory.
pub(crate) fn total_bytes() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let total = Some(system.total_memory()).filter(|&total| total > 0)?;
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    Some(cgroup_limit(Path::new("/sys/fs/cgroup"), &groups).map_or(total, |limit| limit.min(total)))
}

/// The lowest memory limit among this process's cgroups and their ancestors. `sysinfo` reads only
/// the root cgroup before its version 0.39, which needs Rust 1.95.
fn cgroup_limit(mount: &Path, groups: &str) -> Option<u64> {
    let paths = groups.lines().filter_map(|line| Some(Path::new(line.split_once(":/")?.1)));
    let files = |group| {
        [
            mount.join(group).join("memory.max"),
            mount.join("memory").join(group).join("memory.limit_in_bytes"),
        ]
    };
    let limit = |file| std::fs::read_to_string(file).ok()?.trim().parse().ok();
    paths.flat_map(Path::ancestors).flat_map(files).filter_map(limit).min()
}

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Asks Linux to back `memory` with huge pages, from its first [`HUGE_PAGE`] boundary on. It does
/// nothing on other systems, where huge pages need a privilege.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub(crate) fn ask_for_huge_pages<T>(memory: &[T]) {
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code)]
    // SAFETY: the range is ours, and this advice changes nothing that a program can observe.
    let _ = unsafe {
        let skipped = (memory.as_ptr().addr().wrapping_neg() % HUGE_PAGE).min(size_of_val(memory));
        let start = memory.as_ptr().byte_add(skipped).cast_mut().cast();
        rustix::mm::madvise(start, size_of_val(memory) - skipped, rustix::mm::Advice::LinuxHugepage)
    };
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_limit_between_the_root_and_our_group_counts() {
        let mount = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(mount.path().join("user/job")).unwrap();
        for (group, limit) in [("", "9000\n"), ("user", "2000\n"), ("user/job", "max\n")] {
            std::fs::write(mount.path().join(group).join("memory.max"), limit).unwrap();
        }
        assert_eq!(super::cgroup_limit(mount.path(), "0::/user/job\n"), Some(2000));
        assert_eq!(super::cgroup_limit(mount.path(), "0::/\n"), Some(9000));
    }
}
