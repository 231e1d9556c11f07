#pragma once

typedef int BOOL, INT, LONG;
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned int DWORD, UINT, ULONG;
typedef long long LONGLONG, INT64;
typedef unsigned long long ULONGLONG, UINT64;
typedef char CHAR, *LPSTR;
typedef const char *LPCSTR;
typedef void *HANDLE, *LPVOID;

typedef union _LARGE_INTEGER {
  struct {
    DWORD LowPart;
    LONG HighPart;
  };
  LONGLONG QuadPart;
} LARGE_INTEGER;

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#define WINAPI
#define CALLBACK
#define MAX_PATH 260
#define INFINITE 0xFFFFFFFF

BOOL QueryPerformanceCounter(LARGE_INTEGER *);
BOOL QueryPerformanceFrequency(LARGE_INTEGER *);
DWORD GetTickCount();
ULONGLONG GetTickCount64();
DWORD timeGetTime();
DWORD GetLastError();
void Sleep(DWORD);
