use super::*;

#[test]
#[ignore = "needs `cargo xtask package`, and Python"]
fn the_library_behaves_and_repairs_the_page_to_its_reference() {
    let (host, [broken, reference]) = (Host::with_wheel(), pages());
    host.shell("venv/bin/python -m unittest test_library");
    let fix = "import sys, pagegate; sys.stdout.buffer.write(pagegate.fix(sys.stdin.buffer.read().decode()).page.encode())";
    assert!(host.run(host.command("venv/bin/python").args(["-c", fix]), &broken) == reference);
}

#[test]
#[ignore = "needs `cargo xtask package`, and Python"]
fn the_wheel_has_the_native_command_line() {
    let host = Host::with_wheel();
    assert!(!fs::read(host.path("venv/bin/pagegate")).unwrap().starts_with(b"#!"));
    host.assert_is_the_command_line("venv/bin/pagegate");
    host.assert_is_the_command_line("venv/bin/python -m pagegate");
}

#[test]
#[ignore = "needs `cargo xtask package`, and mypy"]
fn a_type_checker_knows_the_installed_package() {
    let host = Host::with_wheel();
    host.write(
        "wrong.py",
        "import pagegate\npagegate.fix('', level='all')\npagegate.fix('').record['runid']\n",
    );
    let errors = host.shell(
        "mypy --strict --python-executable venv/bin/python generate.py reward.py wrong.py || true",
    );
    let places: Vec<_> =
        errors.lines().filter_map(|it| Some(it.split_once(": error")?.0)).collect();
    assert_eq!(places, ["wrong.py:2", "wrong.py:3"], "{errors}");
}
