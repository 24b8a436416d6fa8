@echo off
rem Solves models on a cluster.
setlocal DisableDelayedExpansion
set "COPTCLUSTER_HOME=%~dp0."
call "%%COPTCLUSTER_HOME%%\lib\launch.bat" || exit /b 1
"%COPT_JAVA%" %COPT_OPTIONS% -XX:MaxRAMPercentage=75 %COPT_JAVA_OPTS% "-Dcoptcluster.home=%COPTCLUSTER_HOME%" -cp "%COPTCLUSTER_HOME%\lib\cluster-tool.jar" coptcluster.tool.cmd.CmdMain %*
exit /b %ERRORLEVEL%
