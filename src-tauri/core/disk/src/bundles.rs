//! Folders that belong to a program, and break if a file is taken out of them.

/// Apps, libraries, documents that are saved as folders, and virtual machines.
const EXTENSIONS: &str = "abbu aplibrary app appdir appex band bundle cocatalog download dsym dtbase2 fcpbundle \
    framework graffle imovielibrary key kext logicx lpdf lrdata lrlibrary mbox migratedphotolibrary mpkg musiclibrary \
    numbers pages photolibrary photoslibrary pkg playground plugin prefpane pvm rtfd scriv sparsebundle textbundle \
    theater tvlibrary utm vmwarevm vst vst3 xcarchive xcassets xcframework xcodeproj xcworkspace";

/// Installed packages.
const NAMES: [&str; 3] = ["node_modules", "site-packages", "Photo Booth Library"];

/// A folder that holds all the names of one set belongs to the program that wrote them.
const SIGNS: [&[&str]; 10] = [
    &["HEAD", "objects", "refs"],
    &["pyvenv.cfg"],
    &["conda-meta"],
    &["CACHEDIR.TAG"],
    &["metadata.db"],
    &["zotero.sqlite"],
    &["iTunes Library.itl"],
    &["iTunes Music Library.xml"],
    &["prefs.js", "compatibility.ini"],
    &["Info.plist", "MacOS"],
];

/// A folder that holds one of these is a repository.
pub fn marks_a_repository(name: &str) -> bool {
    matches!(name, ".git" | ".hg" | ".svn" | ".jj" | ".bzr" | "_darcs")
}

/// `holds` tells whether the folder called `name` has something of a given name directly in it.
pub fn is_a_bundle(name: &str, holds: impl Fn(&str) -> bool) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    EXTENSIONS.split(' ').any(|known| known.eq_ignore_ascii_case(extension))
        || NAMES.contains(&name)
        || SIGNS.iter().any(|names| names.iter().all(|name| holds(name)))
}
