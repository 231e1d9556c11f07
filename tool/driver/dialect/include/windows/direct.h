#pragma once

int _mkdir(const char *);
int _chdir(const char *);
char *_getcwd(char *, int);
