@echo off
rem Administers a cluster.
setlocal DisableDelayedExpansion
set "COPTCLUSTER_HOME=%~dp0."
call "%%COPTCLUSTER_HOME%%\lib\launch.bat" || exit /b 1
"%COPT_JAVA%" %COPT_OPTIONS% -XX:TieredStopAtLevel=1 %COPT_JAVA_OPTS% "-Dcoptcluster.home=%COPTCLUSTER_HOME%" -cp "%COPTCLUSTER_HOME%\lib\cluster-tool.jar" coptcluster.tool.admin.ClusterToolMain %*
exit /b %ERRORLEVEL%
