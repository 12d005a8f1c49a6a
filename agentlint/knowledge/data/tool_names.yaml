# What clients call the tool for each job, in lower case. Config that is copied between clients keeps the wrong name.
shell: [bash, shell, run_shell_command, exec_command, run_terminal_cmd, terminal]
write: [write, write_file, writefile]
edit: [edit, multiedit, replace, apply_patch, edit_file]
read: [read, read_file, readfile]
fetch: [webfetch, web_fetch]
