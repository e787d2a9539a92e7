<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="25" time="1.451" timestamp="2026-12-25T19:57:48.684852+00:00" hostname="runner"><testcase classname="tests.test_cache" name="test_second_load_skips_the_parser" time="0.020" /><testcase classname="tests.test_cache" name="test_leaves_one_entry" time="0.012" /><testcase classname="tests.test_cli" name="test_ingest_then_report" time="0.036" /><testcase classname="tests.test_config" name="test_default_workers" time="0.005" /><testcase classname="tests.test_external" name="test_hook_status" time="0.012" /><testcase classname="tests.test_external" name="test_hook_is_stopped" time="0.028" /><testcase classname="tests.test_external" name="test_archive_round_trip" time="0.007"><failure message="FileNotFoundError: [Errno 2] No such file or directory: 'xz'">drop = &lt;function drop.&lt;locals&gt;.write at 0x7ff52c4ed580&gt;
tmp_path = PosixPath('/tmp/pytest-of-runner/pytest-33/test_archive_round_trip0')

    def test_archive_round_trip(drop, tmp_path):
        path = drop("a.csv", "ALP1,2024-03-15T06:00,1,1,0")
        before = path.read_bytes()
&gt;       target = archive(path, tmp_path / "done")

tests/test_external.py:21: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
fieldlog/external.py:24: in archive
    done = subprocess.run(["xz", "-c", str(path)], stdout=out, stderr=subprocess.PIPE, text=True)
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/subprocess.py:548: in run
    with Popen(*popenargs, **kwargs) as process:
/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/subprocess.py:1026: in __init__
    self._execute_child(args, executable, preexec_fn, close_fds,
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;Popen: returncode: 255 args: ['xz', '-c', '/tmp/pytest-of-runner/pytest-33/...&gt;
args = ['xz', '-c', '/tmp/pytest-of-runner/pytest-33/test_archive_round_trip0/inbox/a.csv']
executable = b'xz', preexec_fn = None, close_fds = True, pass_fds = ()
cwd = None, env = None, startupinfo = None, creationflags = 0, shell = False
p2cread = -1, p2cwrite = -1, c2pread = -1, c2pwrite = 11, errread = 12
errwrite = 13, restore_signals = True, gid = None, gids = None, uid = None
umask = -1, start_new_session = False, process_group = -1

    def _execute_child(self, args, executable, preexec_fn, close_fds,
                       pass_fds, cwd, env,
                       startupinfo, creationflags, shell,
                       p2cread, p2cwrite,
                       c2pread, c2pwrite,
                       errread, errwrite,
                       restore_signals,
                       gid, gids, uid, umask,
                       start_new_session, process_group):
        """Execute program (POSIX version)"""
    
        if isinstance(args, (str, bytes)):
            args = [args]
        elif isinstance(args, os.PathLike):
            if shell:
                raise TypeError('path-like args is not allowed when '
                                'shell is true')
            args = [args]
        else:
            args = list(args)
    
        if shell:
            # On Android the default shell is at '/system/bin/sh'.
            unix_shell = ('/system/bin/sh' if
                      hasattr(sys, 'getandroidapilevel') else '/bin/sh')
            args = [unix_shell, "-c"] + args
            if executable:
                args[0] = executable
    
        if executable is None:
            executable = args[0]
    
        sys.audit("subprocess.Popen", executable, args, cwd, env)
    
        if (_USE_POSIX_SPAWN
                and os.path.dirname(executable)
                and preexec_fn is None
                and not close_fds
                and not pass_fds
                and cwd is None
                and (p2cread == -1 or p2cread &gt; 2)
                and (c2pwrite == -1 or c2pwrite &gt; 2)
                and (errwrite == -1 or errwrite &gt; 2)
                and not start_new_session
                and process_group == -1
                and gid is None
                and gids is None
                and uid is None
                and umask &lt; 0):
            self._posix_spawn(args, executable, env, restore_signals,
                              p2cread, p2cwrite,
                              c2pread, c2pwrite,
                              errread, errwrite)
            return
    
        orig_executable = executable
    
        # For transferring possible exec failure from child to parent.
        # Data format: "exception name:hex errno:description"
        # Pickle is not used; it is complex and involves memory allocation.
        errpipe_read, errpipe_write = os.pipe()
        # errpipe_write must not be in the standard io 0, 1, or 2 fd range.
        low_fds_to_close = []
        while errpipe_write &lt; 3:
            low_fds_to_close.append(errpipe_write)
            errpipe_write = os.dup(errpipe_write)
        for low_fd in low_fds_to_close:
            os.close(low_fd)
        try:
            try:
                # We must avoid complex work that could involve
                # malloc or free in the child process to avoid
                # potential deadlocks, thus we do all this here.
                # and pass it to fork_exec()
    
                if env is not None:
                    env_list = []
                    for k, v in env.items():
                        k = os.fsencode(k)
                        if b'=' in k:
                            raise ValueError("illegal environment variable name")
                        env_list.append(k + b'=' + os.fsencode(v))
                else:
                    env_list = None  # Use execv instead of execve.
                executable = os.fsencode(executable)
                if os.path.dirname(executable):
                    executable_list = (executable,)
                else:
                    # This matches the behavior of os._execvpe().
                    executable_list = tuple(
                        os.path.join(os.fsencode(dir), executable)
                        for dir in os.get_exec_path(env))
                fds_to_keep = set(pass_fds)
                fds_to_keep.add(errpipe_write)
                self.pid = _fork_exec(
                        args, executable_list,
                        close_fds, tuple(sorted(map(int, fds_to_keep))),
                        cwd, env_list,
                        p2cread, p2cwrite, c2pread, c2pwrite,
                        errread, errwrite,
                        errpipe_read, errpipe_write,
                        restore_signals, start_new_session,
                        process_group, gid, gids, uid, umask,
                        preexec_fn, _USE_VFORK)
                self._child_created = True
            finally:
                # be sure the FD is closed no matter what
                os.close(errpipe_write)
    
            self._close_pipe_fds(p2cread, p2cwrite,
                                 c2pread, c2pwrite,
                                 errread, errwrite)
    
            # Wait for exec to fail or succeed; possibly raising an
            # exception (limited in size)
            errpipe_data = bytearray()
            while True:
                part = os.read(errpipe_read, 50000)
                errpipe_data += part
                if not part or len(errpipe_data) &gt; 50000:
                    break
        finally:
            # be sure the FD is closed no matter what
            os.close(errpipe_read)
    
        if errpipe_data:
            try:
                pid, sts = os.waitpid(self.pid, 0)
                if pid == self.pid:
                    self._handle_exitstatus(sts)
                else:
                    self.returncode = sys.maxsize
            except ChildProcessError:
                pass
    
            try:
                exception_name, hex_errno, err_msg = (
                        errpipe_data.split(b':', 2))
                # The encoding here should match the encoding
                # written in by the subprocess implementations
                # like _posixsubprocess
                err_msg = err_msg.decode()
            except ValueError:
                exception_name = b'SubprocessError'
                hex_errno = b'0'
                err_msg = 'Bad exception data from child: {!r}'.format(
                              bytes(errpipe_data))
            child_exception_type = getattr(
                    builtins, exception_name.decode('ascii'),
                    SubprocessError)
            if issubclass(child_exception_type, OSError) and hex_errno:
                errno_num = int(hex_errno, 16)
                child_exec_never_called = (err_msg == "noexec")
                if child_exec_never_called:
                    err_msg = ""
                    # The error must be from chdir(cwd).
                    err_filename = cwd
                else:
                    err_filename = orig_executable
                if errno_num != 0:
                    err_msg = os.strerror(errno_num)
&gt;               raise child_exception_type(errno_num, err_msg, err_filename)
E               FileNotFoundError: [Errno 2] No such file or directory: 'xz'

/opt/hostedtoolcache/Python/3.11/x64/lib/python3.11/subprocess.py:1950: FileNotFoundError</failure></testcase><testcase classname="tests.test_parser.ParserTest" name="test_imperial_header" time="0.007" /><testcase classname="tests.test_parser.ParserTest" name="test_missing_markers" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_offset_becomes_utc" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_plain_row" time="0.001" /><testcase classname="tests.test_parser.ParserTest" name="test_text_in_a_number_column" time="0.001" /><testcase classname="tests.test_parser.LimitsTest" name="test_limits_are_inclusive" time="0.001" /><testcase classname="tests.test_parser.LimitsTest" name="test_names_each_field" time="0.001" /><testcase classname="tests.test_pipeline" name="test_stores_rows_in_time_order" time="0.008" /><testcase classname="tests.test_pipeline" name="test_counts_rejected_rows" time="0.041" /><testcase classname="tests.test_pipeline" name="test_bad_file_does_not_stop_the_rest" time="0.008" /><testcase classname="tests.test_pipeline" name="test_second_ingest_adds_nothing" time="0.011" /><testcase classname="tests.test_pipeline" name="test_resent_file_replaces_values" time="0.025" /><testcase classname="tests.test_report" name="test_low_and_high" time="0.001" /><testcase classname="tests.test_report" name="test_rain_is_summed" time="0.001" /><testcase classname="tests.test_report" name="test_days_follow_the_zone" time="0.001" /><testcase classname="tests.test_report" name="test_render_without_temperatures" time="0.001" /><testcase classname="tests.test_watch" name="test_scan_hands_over_once" time="0.015" /><testcase classname="tests.test_watch" name="test_background_pickup" time="0.027" /></testsuite></testsuites>