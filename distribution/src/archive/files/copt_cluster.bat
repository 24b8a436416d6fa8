@echo off
rem The cluster's daemon.
setlocal DisableDelayedExpansion
set "COPTCLUSTER_HOME=%~dp0."
call "%%COPTCLUSTER_HOME%%\lib\launch.bat" || exit /b 1
"%COPT_JAVA%" %COPT_OPTIONS% -Xms32m -XX:+ErrorFileToStderr -XX:Tier3InvocationThreshold=32 -XX:Tier3MinInvocationThreshold=16 -XX:Tier3CompileThreshold=500 -XX:Tier0InvokeNotifyFreqLog=5 -XX:CICompilerCount=6 --enable-native-access=ALL-UNNAMED %COPT_JAVA_OPTS% "-Dcoptcluster.home=%COPTCLUSTER_HOME%" -cp "%COPTCLUSTER_HOME%\lib\cluster-server.jar" coptcluster.server.ClusterMain %*
exit /b %ERRORLEVEL%
