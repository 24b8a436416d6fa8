@echo off
rem The cluster's daemon.
setlocal DisableDelayedExpansion
set "COPTCLUSTER_HOME=%~dp0."
call "%%COPTCLUSTER_HOME%%\lib\launch.bat" || exit /b 1
"%COPT_JAVA%" %COPT_OPTIONS% -Xms32m -XX:+ErrorFileToStderr --enable-native-access=ALL-UNNAMED %COPT_JAVA_OPTS% "-Dcoptcluster.home=%COPTCLUSTER_HOME%" -cp "%COPTCLUSTER_HOME%\lib\cluster-server.jar" coptcluster.server.ClusterMain %*
exit /b %ERRORLEVEL%
