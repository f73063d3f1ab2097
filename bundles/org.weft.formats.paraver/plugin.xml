<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="org.weft.model.importers">
    <importer id="paraver" name="Paraver (.prv)" class="org.weft.formats.paraver.ParaverImporter"/>
  </extension>
</plugin>
