from ansible_collections.tiertune.stack.plugins.plugin_utils.importers import import_files


def test_postgresql_with_its_includes(tmp_path):
    (tmp_path / "conf.d").mkdir()
    (tmp_path / "conf.d/a.conf").write_text("work_mem = 8MB\n")
    (tmp_path / "conf.d/b.conf.old").write_text("work_mem = 1MB\n")
    main = tmp_path / "main"
    main.write_text("work_mem = 2MB\nwal_level = hot_standby\nprimary_conninfo = 'host=a'\ninclude_dir = 'conf.d'\n")
    assert import_files([str(main)]).values("postgresql") == {"work_mem": "8MB", "wal_level": "replica"}


def test_pgbouncer_leaves_routes_and_their_passwords_out(tmp_path):
    file = tmp_path / "saved"
    file.write_text("[databases]\nx = host=y password=hush\n[pgbouncer]\npool_mode = transaction\nlogfile = /l\n")
    draft = import_files([str(file)])
    assert draft.values("pgbouncer") == {"pool_mode": "transaction"}
    assert "hush" not in draft.text() + "".join(draft.notes())


def test_an_old_hand_edited_sample(samples):
    draft = import_files([str(samples / "postgresql-conf/insights-excerpt.conf")])
    expected = {"max_connections": "600", "work_mem": "2560kB", "tcp_keepalives_interval": "300"}
    assert expected.items() <= draft.values("postgresql").items()
    notes = "\n".join(draft.notes())
    assert "Use max_wal_size" in notes and ":153: PostgreSQL cannot parse" in notes and "log_line_prefix" in notes


def test_a_sample_whose_includes_were_not_saved(samples):
    draft = import_files([str(samples / "postgresql-conf/supabase.conf")])
    found = draft.values("postgresql")
    assert (found["wal_level"], found["auto_explain.log_min_duration"], found["ssl_ca_file"]) == ("logical", "10s", "")
    assert "data_directory" not in found and len(draft.warnings) == 2
