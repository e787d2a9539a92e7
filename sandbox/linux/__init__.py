"""Confines a command on Linux, with no privilege and no namespace.

Two mechanisms of the kernel work together. Landlock makes it impossible to write outside some
folders. A seccomp filter pauses each system call that names a file or an address, and asks the
warden, a process of ours. The warden adds what Landlock can't express, and records what the command
touched, so that the report can name what a test needed.

This guards against accidents. It is no defence against hostile tests, which have already run.
"""
