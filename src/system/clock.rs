//! The processor time that this process has used: in its own code, and in the system's.

#[cfg(any(windows, target_os = "macos"))]
pub fn processor_seconds() -> Option<[f64; 2]> {
    let used = simple_process_stats::ProcessStats::get().ok()?;
    Some([used.cpu_time_user, used.cpu_time_kernel].map(|time| time.as_secs_f64()))
}

#[cfg(not(any(windows, target_os = "macos")))]
pub fn processor_seconds() -> Option<[f64; 2]> {
    const TICKS_PER_SECOND: f64 = 100.0;
    const USER_FIELD: usize = 11;
    let status = std::fs::read_to_string("/proc/self/stat").ok()?;
    let mut fields = status.rsplit(')').next()?.split_whitespace().skip(USER_FIELD);
    let mut seconds = || Some(fields.next()?.parse::<f64>().ok()? / TICKS_PER_SECOND);
    Some([seconds()?, seconds()?])
}
