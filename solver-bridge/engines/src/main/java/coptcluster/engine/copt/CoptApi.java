package coptcluster.engine.copt;

import com.sun.jna.Callback;
import com.sun.jna.Library;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The C functions that we call, each named without its {@code COPT_}. A symbol is looked up at its
 * first call, so one that an older library lacks matters only to the job that needs it. All return
 * a COPT return code; a null list of indices means the first {@code count} items.
 */
interface CoptApi extends Library {
  interface LogCallback extends Callback {
    void invoke(String message, Pointer userData);
  }

  interface SearchCallback extends Callback {
    int invoke(Pointer problem, Pointer state, int context, Pointer userData);
  }

  int getBanner(byte[] text, int size);

  int getRetcodeMsg(int code, byte[] text, int size);

  int createEnvConfig(PointerByReference config);

  int setEnvConfig(Pointer config, String name, String value);

  int deleteEnvConfig(PointerByReference config);

  int createEnvWithPath(String licenseFolder, PointerByReference environment);

  int createEnvWithConfig(Pointer config, PointerByReference environment);

  int getLicenseMsg(Pointer environment, byte[] text, int size);

  int deleteEnv(PointerByReference environment);

  int createProb(Pointer environment, PointerByReference problem);

  int deleteProb(PointerByReference problem);

  int searchParamAttr(Pointer problem, String name, int[] kind);

  int setIntParam(Pointer problem, String name, int value);

  int setDblParam(Pointer problem, String name, double value);

  int getIntParamDef(Pointer problem, String name, int[] value);

  int getIntParamMin(Pointer problem, String name, int[] value);

  int getIntParamMax(Pointer problem, String name, int[] value);

  int getDblParamDef(Pointer problem, String name, double[] value);

  int getDblParamMin(Pointer problem, String name, double[] value);

  int getDblParamMax(Pointer problem, String name, double[] value);

  int resetParam(Pointer problem);

  int writeParamStr(Pointer problem, byte @Nullable [] text, int size, int[] neededSize);

  // These two are called seventy times for each job, and JNA would allocate for each string.
  int getIntAttr(Pointer problem, byte[] name, int[] value);

  int getDblAttr(Pointer problem, byte[] name, double[] value);

  int loadProb(
      Pointer problem,
      int columnCount,
      int rowCount,
      int direction,
      double constant,
      @Nullable DoubleBuffer costs,
      @Nullable IntBuffer starts,
      @Nullable IntBuffer lengths,
      @Nullable IntBuffer rows,
      @Nullable DoubleBuffer values,
      @Nullable ByteBuffer types,
      @Nullable DoubleBuffer columnLower,
      @Nullable DoubleBuffer columnUpper,
      @Nullable ByteBuffer senses,
      @Nullable DoubleBuffer rowLower,
      @Nullable DoubleBuffer rowUpper,
      @Nullable Pointer columnNames,
      @Nullable Pointer rowNames);

  int addRow(
      Pointer problem,
      int count,
      int[] columns,
      double[] values,
      byte sense,
      double lower,
      double upper,
      @Nullable String name);

  // The functions for a single one of these lose the bounds of a row that has no sense.
  int addLazyConstrs(
      Pointer problem,
      int count,
      int[] starts,
      int @Nullable [] lengths,
      int[] columns,
      double[] values,
      byte @Nullable [] senses,
      double[] lower,
      double[] upper,
      @Nullable Pointer names);

  int addUserCuts(
      Pointer problem,
      int count,
      int[] starts,
      int @Nullable [] lengths,
      int[] columns,
      double[] values,
      byte @Nullable [] senses,
      double[] lower,
      double[] upper,
      @Nullable Pointer names);

  int delRows(Pointer problem, int count, int[] list);

  int replaceColObj(Pointer problem, int count, int @Nullable [] list, double @Nullable [] costs);

  int delQuadObj(Pointer problem);

  int setQuadObj(
      Pointer problem,
      int count,
      @Nullable IntBuffer first,
      @Nullable IntBuffer second,
      @Nullable DoubleBuffer values);

  int addQConstr(
      Pointer problem,
      int linearCount,
      @Nullable IntBuffer columns,
      @Nullable DoubleBuffer linearValues,
      int termCount,
      @Nullable IntBuffer first,
      @Nullable IntBuffer second,
      @Nullable DoubleBuffer termValues,
      byte sense,
      double rightSide,
      @Nullable String name);

  int addSOSs(
      Pointer problem,
      int count,
      int[] types,
      @Nullable IntBuffer starts,
      @Nullable IntBuffer lengths,
      @Nullable IntBuffer columns,
      @Nullable DoubleBuffer weights);

  int addIndicator(
      Pointer problem,
      int binaryColumn,
      int activeValue,
      int count,
      @Nullable IntBuffer columns,
      @Nullable DoubleBuffer values,
      byte sense,
      double rightSide);

  int addCones(
      Pointer problem,
      int count,
      int[] types,
      int[] starts,
      int[] lengths,
      @Nullable IntBuffer columns);

  int addExpCones(Pointer problem, int count, int[] types, @Nullable IntBuffer columns);

  int addMipStart(
      Pointer problem, int count, @Nullable IntBuffer columns, @Nullable DoubleBuffer values);

  int setBasis(Pointer problem, int[] columns, int[] rows);

  int readBin(Pointer problem, String file);

  int writeBin(Pointer problem, String file);

  int readCbf(Pointer problem, String file);

  int readSDPA(Pointer problem, String file);

  int setLogCallback(Pointer problem, LogCallback callback, Pointer userData);

  int setCallback(Pointer problem, SearchCallback callback, int contexts, Pointer userData);

  int getCallbackInfo(Pointer state, String name, double[] values);

  int getCallbackInfo(Pointer state, String name, int[] value);

  int addCallbackLazyConstr(
      Pointer state, int count, int[] columns, double[] values, byte sense, double rightSide);

  int addCallbackUserCut(
      Pointer state, int count, int[] columns, double[] values, byte sense, double rightSide);

  int addCallbackSolution(Pointer state, double[] values, double[] objective);

  int solve(Pointer problem);

  int solveLp(Pointer problem);

  int computeIIS(Pointer problem);

  int feasRelax(
      Pointer problem, double[] columnLower, double[] columnUpper, double[] row, double[] rowUpper);

  int tune(Pointer problem);

  int interrupt(Pointer problem);

  int getSolution(Pointer problem, double[] values);

  int getLpSolution(
      Pointer problem,
      double @Nullable [] values,
      double @Nullable [] activities,
      double @Nullable [] duals,
      double @Nullable [] reducedCosts);

  int getColInfo(Pointer problem, String name, int count, int @Nullable [] list, double[] values);

  int getRowInfo(Pointer problem, String name, int count, int @Nullable [] list, double[] values);

  int getQConstrInfo(
      Pointer problem, String name, int count, int @Nullable [] list, double[] values);

  int getBasis(Pointer problem, int[] columns, int[] rows);

  int getPoolObjVal(Pointer problem, int solution, double[] value);

  int getPoolSolution(
      Pointer problem, int solution, int count, int @Nullable [] list, double[] values);

  int getColLowerIIS(Pointer problem, int count, int @Nullable [] list, int[] members);

  int getColUpperIIS(Pointer problem, int count, int @Nullable [] list, int[] members);

  int getRowLowerIIS(Pointer problem, int count, int @Nullable [] list, int[] members);

  int getRowUpperIIS(Pointer problem, int count, int @Nullable [] list, int[] members);

  int getSOSIIS(Pointer problem, int count, int @Nullable [] list, int[] members);

  int getIndicatorIIS(Pointer problem, int count, int @Nullable [] list, int[] members);

  int loadTuneParam(Pointer problem, int result);

  int getColName(Pointer problem, int column, byte @Nullable [] text, int size, int[] neededSize);
}
