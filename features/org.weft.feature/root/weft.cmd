@echo off
rem Starts Weft with the Java in JAVA_HOME, or else on the PATH. WEFT_OPTS adds JVM options.
setlocal
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
"%java%" "@%~dp0java.options" "-Dweft.home=%~dp0." %WEFT_OPTS% -cp "%~dp0lib\weft.jar;%~dp0dropins\*" org.weft.cli.Main %*
