complete -c mien -a '(env COMP_LINE=(commandline -cp) mien)'
