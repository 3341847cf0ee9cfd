@echo off
rem Sets Zonekeeper up and serves it, with a demo game. Arguments go on to `zonekeeper serve`.
setlocal
cd /d "%~dp0.." || goto failed
set "PYTHONUTF8=1"
set "venv=.venv"
if defined ZONEKEEPER_VENV set "venv=%ZONEKEEPER_VENV%"
set "python=%venv%\Scripts\python.exe"

"%python%" -m pip --version >nul 2>&1 && goto install
set "check=import sys; sys.exit(sys.version_info < (3, 11))"
set "found=py -3.13"
%found% -c "%check%" >nul 2>&1 && goto create
set "found=py -3"
%found% -c "%check%" >nul 2>&1 && goto create
set "found=python"
%found% -c "%check%" >nul 2>&1 && goto create
echo Zonekeeper needs Python 3.11 or newer: https://www.python.org/downloads/ 1>&2
goto failed

:create
%found% -m venv --clear "%venv%" || goto failed

:install
fc /b requirements.txt "%venv%\installed-requirements.txt" >nul 2>&1 && goto serve
echo Installing what Zonekeeper needs. This happens once, and takes a minute.
"%python%" -m pip install --quiet --disable-pip-version-check -r requirements.txt || goto failed
"%python%" -m pip install --quiet --disable-pip-version-check --no-deps --editable . || goto failed
copy /y requirements.txt "%venv%\installed-requirements.txt" >nul

:serve
"%python%" manage.py serve --demo %* || goto failed
exit /b 0

:failed
rem After a double click, the window would close before anyone could read why.
pause
exit /b 1
