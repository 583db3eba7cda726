// Branches, calls, barriers and waits.
dialect amd;

format program()
    syntax "{mnemonic()}{body}";

instruction s_endpgm: program() encoding SOPP + 0x01 means exit();
