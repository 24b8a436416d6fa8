@echo off
rem What the three launchers share: tidies COPTCLUSTER_HOME and sets COPT_JAVA and COPT_OPTIONS, or fails.
rem Paths stay in quotes and out of blocks, since they may hold ampersands and parentheses.
for %%F in ("%COPTCLUSTER_HOME%") do set "COPTCLUSTER_HOME=%%~fF"
rem A drive's root ends in a backslash, which would escape the quote that follows it.
if "%COPTCLUSTER_HOME:~-1%"=="\" set "COPTCLUSTER_HOME=%COPTCLUSTER_HOME%."
set "COPT_OPTIONS=-XX:+UseSerialGC -XX:-UsePerfData -Xlog:disable -Xlog:all=warning:stderr -Dsun.misc.unsafe.memory.access=allow"
rem launch.sh says why.
set "COPT_OPTIONS=%COPT_OPTIONS% -XX:+UnlockDiagnosticVMOptions -XX:C1MaxInlineSize=16 -XX:-C1ProfileBranches -XX:-C1ProfileCalls -XX:-C1ProfileInlinedCalls -XX:-C1ProfileVirtualCalls -XX:-C1ProfileCheckcasts"
set "COPT_OPTIONS=%COPT_OPTIONS% -XX:Tier4InvocationThreshold=1000000 -XX:Tier4MinInvocationThreshold=200000 -XX:Tier4CompileThreshold=2000000 -XX:Tier4BackEdgeThreshold=1000000 -XX:Tier3InvokeNotifyFreqLog=17 -XX:Tier3BackedgeNotifyFreqLog=17 -XX:CompileCommand=quiet"
set "COPT_OPTIONS=%COPT_OPTIONS% -XX:CompileCommand=CompileThresholdScaling,com.sun.crypto.provider.*::*,0.004"
set "COPT_OPTIONS=%COPT_OPTIONS% -XX:CompileCommand=CompileThresholdScaling,sun.security.provider.SHA*::*,0.004"
set "COPT_OPTIONS=%COPT_OPTIONS% -XX:CompileCommand=CompileThresholdScaling,sun.security.provider.DigestBase::*,0.004"
set "COPT_OPTIONS=%COPT_OPTIONS% -XX:CompileCommand=CompileThresholdScaling,java.math.BigInteger::*,0.004"

if defined JAVA_HOME goto java_home
set "COPT_JAVA=java.exe"
where /q java.exe && exit /b 0
goto no_java

:java_home
set "COPT_JAVA=%JAVA_HOME:"=%\bin\java.exe"
if exist "%COPT_JAVA%" exit /b 0

:no_java
echo [Error] cannot find java.exe; install Java 17 or later, and put it on the PATH or set JAVA_HOME 1>&2
exit /b 1
