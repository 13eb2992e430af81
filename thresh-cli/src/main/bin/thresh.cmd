@echo off
rem Runs Thresh from its unpacked archive, on its own runtime or else a JDK 25 or newer.
setlocal
set "THRESH_JDK="
call :try "%~dp0..\runtime"
if defined JAVA_HOME call :try "%JAVA_HOME%"
for %%j in (java.exe) do if not "%%~$PATH:j"=="" call :try "%%~dp$PATH:j.."
for %%v in ("Eclipse Adoptium" Java Microsoft Zulu "Amazon Corretto") do (
  for /d %%d in ("%ProgramFiles%\%%~v\*") do call :try "%%~d"
)
if defined THRESH_JDK goto run
echo thresh: found no JDK 25 or newer in JAVA_HOME, on PATH or in the usual folders.>&2
echo Install one, for example from https://adoptium.net, or point JAVA_HOME at yours.>&2
exit /b 1

:run
set OPENBLAS_NUM_THREADS=1
"%THRESH_JDK%\bin\java.exe" "@%~dp0..\libexec\jvm.options" %THRESH_JAVA_OPTIONS% -cp "%~dp0..\lib\*" dev.thresh.cli.Main %*
exit /b %ERRORLEVEL%

:try
if defined THRESH_JDK exit /b
if not exist "%~1\release" exit /b
for /f usebackq^ tokens^=1^,2^ delims^=^=.^" %%a in ("%~1\release") do (
  if "%%a"=="JAVA_VERSION" if %%b geq 25 set "THRESH_JDK=%~1"
)
exit /b
