<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension-point id="org.weft.patterns.recognizers" name="Recognizers" schema="schema/recognizers.exsd"/>
  <extension point="org.weft.analysis.analyses">
    <analysis id="patterns" section="Patterns" findings="true" class="org.weft.patterns.PatternAnalysis"
        description="Name the communication patterns, and the collectives written by hand."/>
    <analysis id="phases" class="org.weft.patterns.Phases"
        description="Split the run into a tree of phases, by their patterns."/>
    <analysis id="matrix" class="org.weft.patterns.Matrix"
        description="Print who sends how much to whom."/>
  </extension>
  <extension point="org.weft.patterns.recognizers">
    <recognizer id="broadcast" order="10" class="org.weft.patterns.internal.Broadcast"/>
    <recognizer id="scatter" order="20" class="org.weft.patterns.internal.Scatter"/>
    <recognizer id="gather" order="30" class="org.weft.patterns.internal.Gather"/>
    <recognizer id="reduce" order="40" class="org.weft.patterns.internal.Reduce"/>
    <recognizer id="up-and-down" order="50" class="org.weft.patterns.internal.UpAndDown"/>
    <recognizer id="butterfly" order="60" class="org.weft.patterns.internal.Butterfly"/>
    <recognizer id="dissemination" order="70" class="org.weft.patterns.internal.Dissemination"/>
    <recognizer id="ring" order="80" class="org.weft.patterns.internal.Ring"/>
    <recognizer id="wavefront" order="90" class="org.weft.patterns.internal.Wavefront"/>
    <recognizer id="scan" order="100" class="org.weft.patterns.internal.Scan"/>
    <recognizer id="halo" order="110" class="org.weft.patterns.internal.Halo"/>
    <recognizer id="all-pairs" order="120" class="org.weft.patterns.internal.AllPairs"/>
    <recognizer id="master-worker" order="130" class="org.weft.patterns.internal.MasterWorker"/>
    <recognizer id="pipeline" order="140" class="org.weft.patterns.internal.Pipeline"/>
    <recognizer id="shift" order="150" class="org.weft.patterns.internal.Shift"/>
    <recognizer id="pairs" order="160" class="org.weft.patterns.internal.Pairs"/>
    <recognizer id="transpose" order="170" class="org.weft.patterns.internal.Transpose"/>
    <recognizer id="unstructured" order="180" class="org.weft.patterns.internal.Unstructured"/>
  </extension>
</plugin>
