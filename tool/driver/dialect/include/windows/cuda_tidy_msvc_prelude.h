// Read before each file of a Visual Studio project: what Microsoft's C library
// adds to the standard headers. The other files here stand in for the commonest
// headers of Windows. All have only what CUDA programs tend to use.

#pragma once
#pragma clang system_header

#include <stddef.h>
#include <stdio.h>

typedef int errno_t;

errno_t fopen_s(FILE **, const char *, const char *);
size_t fread_s(void *, size_t, size_t, size_t, FILE *);
int printf_s(const char *, ...) __attribute__((format(printf, 1, 2)));
int fprintf_s(FILE *, const char *, ...) __attribute__((format(printf, 2, 3)));
int sprintf_s(char *, size_t, const char *, ...);
int sprintf_s(char *, const char *, ...);
int _snprintf(char *, size_t, const char *, ...);
int scanf_s(const char *, ...);
int fscanf_s(FILE *, const char *, ...);
int sscanf_s(const char *, const char *, ...);
errno_t strcpy_s(char *, size_t, const char *);
errno_t strcpy_s(char *, const char *);
errno_t strcat_s(char *, size_t, const char *);
errno_t strcat_s(char *, const char *);
errno_t strncpy_s(char *, size_t, const char *, size_t);
char *strtok_s(char *, const char *, char **);
errno_t memcpy_s(void *, size_t, const void *, size_t);
int _stricmp(const char *, const char *);
int _strnicmp(const char *, const char *, size_t);
char *_strdup(const char *);
char *_itoa(int, char *, int);
void *_aligned_malloc(size_t, size_t);
void _aligned_free(void *);

#define _countof(array) (sizeof(array) / sizeof((array)[0]))
#define __max(a, b) ((a) > (b) ? (a) : (b))
#define __min(a, b) ((a) < (b) ? (a) : (b))
