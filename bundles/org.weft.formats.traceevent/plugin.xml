<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="org.weft.model.importers">
    <importer id="trace-event" name="Trace Event JSON" class="org.weft.formats.traceevent.TraceEventImporter"/>
  </extension>
  <extension point="org.weft.model.exporters">
    <exporter id="trace-event" class="org.weft.formats.traceevent.TraceEventExporter"/>
  </extension>
</plugin>
