//! Small volumes that are mounted for one test.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Volume {
    at: PathBuf,
    device: Option<String>,
}

fn as_root(arguments: &[&str]) -> String {
    let is_root = fs::metadata("/proc/self").unwrap().uid() == 0;
    let output = Command::new(if is_root { "env" } else { "sudo" }).args(arguments).output().unwrap();
    assert!(output.status.success() || std::thread::panicking(), "{arguments:?}: {output:?}");
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}

fn owner() -> String {
    format!("uid={}", fs::metadata("/proc/self").unwrap().uid())
}

impl Volume {
    pub fn of_megabytes(size: u32, at: &Path) -> Self {
        fs::create_dir_all(at).unwrap();
        as_root(&["mount", "-t", "tmpfs", "-o", &format!("size={size}m,{}", owner()), "tmpfs", at.to_str().unwrap()]);
        Self { at: at.to_owned(), device: None }
    }

    /// As a USB stick is formatted: no case, no links, and no rename that refuses to replace.
    pub fn exfat(at: &Path) -> Self {
        fs::create_dir_all(at).unwrap();
        let image = tempfile::NamedTempFile::new().unwrap();
        File::set_len(image.as_file(), 16 << 20).unwrap();
        as_root(&["mkfs.exfat", image.path().to_str().unwrap()]);
        let device = as_root(&["losetup", "--find", "--show", image.path().to_str().unwrap()]);
        as_root(&["mount.exfat-fuse", "-o", &owner(), &device, at.to_str().unwrap()]);
        Self { at: at.to_owned(), device: Some(device) }
    }
}

impl Drop for Volume {
    fn drop(&mut self) {
        as_root(&["umount", "--lazy", self.at.to_str().unwrap()]);
        self.device.iter().for_each(|device| drop(as_root(&["losetup", "--detach", device])));
    }
}
