//! Zip and unzip.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read};

use belay_disk::{Draft, Entry, FileItem, Kind, Spot, Stamped, Text, Tree, split_extension};
use belay_executor::{Binding, Bound, Error, Result, Stage};
use belay_intent::{Cause, counted};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::Deserialize;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::rows::{FileRows, files};
use crate::transport::Subfolders;

const MAX_ENTRIES: usize = 200_000;
const MAX_EXPANDED_BYTES: u64 = 200_000_000_000;
const MAX_DEPTH: usize = 100;

#[derive(Deserialize)]
pub struct Zip {
    name: Option<String>,
    r#in: Option<String>,
}

#[derive(Deserialize)]
pub struct Unzip {
    to: Option<String>,
}

pub fn zip(Zip { name, r#in }: Zip, rows: FileRows, binding: &Binding) -> Result<Bound> {
    r#in.as_ref().map(|folder| Tree::new(binding.world).resolve_for_writing(folder)).transpose()?;
    Ok(rows.step(move |input, rows, draft| {
        let items: Vec<_> = files(&input).map(|(_, file)| file).collect();
        let Some(first) = items.first() else { return Ok(Vec::new()) };
        let members = members(&items, draft)?;
        let is_only_for_sending = r#in.is_none() && name.is_none() && draft.previewing.is_only_sent();
        let folder = r#in.map_or(Ok(first.base.clone()), |folder| draft.tree.resolve(&folder))?;
        let name = name.unwrap_or_else(|| match items[..] {
            [only] if only.entry.is_folder() => only.entry.name().into_owned(),
            [only] => split_extension(&only.entry.name()).0.to_owned(),
            _ => first.base.name().to_string_lossy().into_owned(),
        });
        let name = if name.to_lowercase().ends_with(".zip") { name } else { name + ".zip" };
        draft.reserve(members.iter().map(|(_, entry)| entry.state.size).sum())?;
        let write = |draft: &Draft, file: &mut File| pack(&members, file, draft);
        let archive = match is_only_for_sending {
            true => draft.stage_only(name.as_ref(), write)?,
            false => draft.create((&folder, name.as_ref()), Stamped::default(), None, write)?,
        };
        members.iter().try_for_each(|(_, entry)| draft.rely_on(entry, None))?;
        let packed = members.iter().filter(|(_, entry)| !entry.is_folder()).count();
        draft.previewing.assume(format!("The archive holds {}", counted(packed, "file")));
        Ok(vec![rows.row(FileItem::alone(archive), draft)])
    }))
}

/// Each with its name in the archive: its path from the searched folder, or its whole path if there were several.
fn members(items: &[&FileItem], draft: &mut Draft) -> Result<Vec<(String, Entry)>> {
    let has_one_base = items.iter().all(|file| file.base == items[0].base);
    let mut members = Vec::new();
    for file in items {
        let skipped = if has_one_base { file.base.names().count().min(file.entry.spot.names().count() - 1) } else { 0 };
        for entry in draft.tree.everything_in(&file.entry)? {
            if entry.state.kind == Kind::Special || !draft.tree.is_local(&entry) {
                let problem =
                    format!("{} has no content on this computer to put in an archive. Leave it out.", entry.spot);
                return Err(Cause::Impossible.because(problem).into());
            }
            let names: Vec<_> = entry.spot.names().skip(skipped).map(|name| name.to_string_lossy()).collect();
            members.push((names.join("/"), entry));
        }
    }
    Ok(members)
}

fn pack(members: &[(String, Entry)], file: &mut File, draft: &Draft) -> Result<()> {
    let (mut archive, zone) = (ZipWriter::new(file), draft.previewing.world.now.time_zone());
    for (done, (name, entry)) in members.iter().enumerate() {
        draft.previewing.watch.advance(Stage::Preparing, done, Some(members.len()))?;
        let fault = |cause: zip::result::ZipError| Error::fault(format!("pack {}", entry.spot), cause);
        let options = SimpleFileOptions::default()
            .last_modified_time(archive_time(entry.state.modified_ns, zone).unwrap_or_default())
            .unix_permissions(entry.state.mode)
            .large_file(entry.state.size > u64::from(u32::MAX / 2));
        match entry.state.kind {
            Kind::Folder => archive.add_directory(name, options).map_err(fault)?,
            Kind::Link => {
                archive.add_symlink(name, draft.tree.link_target(entry)?.display(), options).map_err(fault)?
            }
            Kind::File | Kind::Special => {
                archive.start_file(name, options).map_err(fault)?;
                io::copy(&mut draft.tree.open(entry)?, &mut archive).map_err(|cause| fault(cause.into()))?;
            }
        }
    }
    archive.finish().map(drop).map_err(|cause| Error::fault("finish the archive", cause))
}

pub fn unzip(Unzip { to }: Unzip, rows: FileRows, binding: &Binding) -> Result<Bound> {
    to.as_ref().map(|folder| Tree::new(binding.world).resolve_for_writing(folder)).transpose()?;
    Ok(rows.step(move |input, rows, draft| {
        let (to, mut unpacked) = (to.map(|to| draft.tree.resolve(&to)).transpose()?, Vec::new());
        for (_, file) in files(&input) {
            unpacked.extend(unpack(file, to.clone(), draft)?);
        }
        Ok(unpacked.into_iter().map(|entry| rows.row(FileItem::alone(entry), draft)).collect())
    }))
}

fn unpack(file: &FileItem, to: Option<Spot>, draft: &mut Draft) -> Result<Vec<Entry>> {
    let spot = &file.entry.spot;
    let unreadable = |cause: &dyn std::fmt::Display| -> Error {
        Cause::Impossible
            .because(format!("{spot} cannot be unpacked: {cause}. Only whole zip files without a password can."))
            .into()
    };
    let mut archive = ZipArchive::new(BufReader::new(draft.tree.open(&file.entry)?)).map_err(|it| unreadable(&it))?;
    let expanded = archive.decompressed_size().and_then(|size| u64::try_from(size).ok()).unwrap_or(0);
    if archive.len() > MAX_ENTRIES || expanded > MAX_EXPANDED_BYTES {
        return Err(Cause::Limit.because(format!("{spot} holds more than 200,000 files or 200 GB.")).into());
    }
    let (mut paths, mut total) = (Vec::new(), 0_u64);
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index).map_err(|it| unreadable(&it))?;
        let path = safe_path(member.name_raw()).ok_or_else(|| unreadable(&"a name in it leads outside its folder"))?;
        total = total.saturating_add(member.size());
        if member.is_symlink() {
            draft.previewing.assume(format!("Links in {spot} are not unpacked"));
        } else if path.first().is_some_and(|top| top != "__MACOSX") {
            paths.push((index, path));
        }
    }
    draft.reserve(total)?;

    let beside = spot.parent().unwrap_or_else(|| spot.clone());
    let top = match to {
        Some(to) => to,
        None if paths.iter().map(|(_, path)| &path[0]).collect::<HashSet<_>>().len() == 1 => beside,
        None => draft.tree.resolve_name(&beside, split_extension(&file.entry.name()).0.as_ref())?,
    };
    let (mut unpacked, mut subfolders) = (Vec::new(), Subfolders::default());
    for (index, mut path) in paths {
        let mut member = archive.by_index(index).map_err(|it| unreadable(&it))?;
        let name = if member.is_dir() { None } else { path.pop() };
        let folder =
            path.into_iter().try_fold(top.clone(), |at, name| subfolders.named(&at, name.into(), &mut draft.tree))?;
        let Some(name) = name else {
            draft.ensure_folder(&folder)?;
            continue;
        };
        let modified_ns =
            member.last_modified().and_then(|time| file_time(time, draft.previewing.world.now.time_zone()));
        let stamped = Stamped { modified_ns, mode: member.unix_mode().map(|mode| mode & 0o755 | 0o600) };
        unpacked.push(draft.create((&folder, name.as_ref()), stamped, Some(&file.key), |_, staged| {
            let declared = member.size();
            match io::copy(&mut member.by_ref().take(declared.saturating_add(1)), staged) {
                Ok(size) if size == declared => Ok(()),
                Ok(_) => Err(unreadable(&format!("{name} is not the size that it claims"))),
                Err(cause) => Err(unreadable(&cause)),
            }
        })?);
    }
    Ok(unpacked)
}

/// Old archivers wrote names in the system's encoding, and with backslashes.
fn safe_path(raw: &[u8]) -> Option<Vec<String>> {
    let name = Text::decode(raw)?.content;
    let path: Vec<_> = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).map(str::to_owned).collect();
    (!name.starts_with(['/', '\\']) && path.len() <= MAX_DEPTH && path.iter().all(|part| part != "..")).then_some(path)
}

fn archive_time(modified_ns: i64, zone: &TimeZone) -> Option<zip::DateTime> {
    let time = zone.to_datetime(Timestamp::from_nanosecond(modified_ns.into()).ok()?);
    let [month, day, hour, minute, second] =
        [time.month(), time.day(), time.hour(), time.minute(), time.second()].map(|it| it as u8);
    zip::DateTime::from_date_and_time(time.year().try_into().ok()?, month, day, hour, minute, second).ok()
}

fn file_time(time: zip::DateTime, zone: &TimeZone) -> Option<i64> {
    let [month, day, hour, minute, second] =
        [time.month(), time.day(), time.hour(), time.minute(), time.second()].map(|it| it as i8);
    let time = DateTime::new(time.year().try_into().ok()?, month, day, hour, minute, second, 0).ok()?;
    zone.to_timestamp(time).ok()?.as_nanosecond().try_into().ok()
}
