//! Files are written whole or not at all, and streams stay streams.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};

use logitchain::Error;
use logitchain::format::write_file;

use crate::support::Scratch;

fn logitchain(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_logitchain"));
    command.args(line.split(' '));
    command
}

#[test]
fn a_failure_leaves_the_old_file_and_no_other() {
    let scratch = Scratch::new();
    let path = scratch.file("law.csv", "old");
    let written = write_file(path.as_ref(), |out| {
        out.write_all(&vec![b'x'; 1 << 20])?;
        Err(Error::Interrupted)
    });
    assert_eq!((written, fs::read_to_string(path).unwrap()), (Err(Error::Interrupted), "old".into()));
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[test]
fn a_link_stays_a_link_and_a_file_keeps_its_permissions() {
    let scratch = Scratch::new();
    let (real, link) = (scratch.path("real"), scratch.path("link"));
    let mode = |name| fs::metadata(scratch.path(name)).unwrap().permissions().mode() & 0o777;
    symlink("real", &link).unwrap();
    write_file(&link, |out| Ok(out.write_all(b"first")?)).unwrap();
    scratch.file("ordinary", "");
    assert_eq!(mode("real"), mode("ordinary"));

    fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
    write_file(&link, |out| Ok(out.write_all(b"second")?)).unwrap();
    assert!(link.is_symlink());
    assert_eq!((fs::read_to_string(real).unwrap(), mode("real")), ("second".into(), 0o640));
}

#[test]
fn a_named_pipe_is_written_through() {
    let scratch = Scratch::new();
    let pipe = scratch.path("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::thread::scope(|scope| {
        scope.spawn(|| write_file(&pipe, |out| Ok(out.write_all(b"through")?)).unwrap());
        assert_eq!(fs::read_to_string(&pipe).unwrap(), "through");
    });
}

#[test]
fn a_redirected_standard_output_is_added_to() {
    let scratch = Scratch::new();
    let path = scratch.file("log", "earlier\n");
    let log = fs::OpenOptions::new().append(true).open(&path).unwrap();
    assert!(
        logitchain("stationary fixtures/planted-4x4.json --csv -o /dev/stdout").stdout(log).status().unwrap().success()
    );
    assert!(fs::read_to_string(path).unwrap().starts_with("earlier\nplayer_1,player_2,"));
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut command = logitchain("generate random --actions 200");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn ctrl_c_leaves_the_old_file_and_no_other_and_nohup_is_heeded() {
    let scratch = Scratch::new();
    let (path, game) = (scratch.file("P.csv", "old"), scratch.path("game.json").display().to_string());
    assert!(logitchain(&format!("generate random --players 13 --actions 2 -o {game}")).status().unwrap().success());
    let files = || fs::read_dir(scratch.path("")).unwrap().count();
    let mut command = logitchain(&format!("matrix {game} -o {path}"));
    // SAFETY: `signal` may be called between fork and exec.
    let command = unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            libc::signal(libc::SIGHUP, libc::SIG_IGN);
            Ok(())
        })
    };
    let mut child = command.spawn().unwrap();
    while files() == 2 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -HUP {0}; kill -INT {0}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    assert_eq!((fs::read_to_string(path).unwrap(), files()), ("old".into(), 2));
}

/// Runs the program after the shell commands of `caps`.
fn capped(caps: &str, line: &str) -> std::process::Output {
    let script = format!("{caps}; exec \"$0\" {line}");
    Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_logitchain")]).output().unwrap()
}

#[test]
fn a_disk_that_takes_no_more_leaves_the_old_file_and_no_other() {
    let scratch = Scratch::new();
    let path = scratch.file("game.json", "old");
    let output = capped("ulimit -f 1", &format!("generate random --actions 40 -o {path}"));
    assert!(output.status.code() == Some(2) && output.stderr.starts_with(b"error: cannot write"), "{output:?}");
    assert_eq!((fs::read_to_string(path).unwrap(), fs::read_dir(scratch.path("")).unwrap().count()), ("old".into(), 1));
}

#[test]
#[cfg(target_os = "linux")]
fn running_out_of_memory_is_a_refusal() {
    let output = capped("ulimit -v 500000", "generate random --actions 4096");
    assert!(output.status.code() == Some(3) && output.stderr.starts_with(b"error: out of memory"), "{output:?}");
}
