#compdef mien
local -a offered=(${(f)"$(COMP_LINE=${BUFFER[1,CURSOR]} mien)"})
compadd -a offered || _files
