#pragma once

int getch();
int _getch();
int getche();
int _getche();
int kbhit();
int _kbhit();
