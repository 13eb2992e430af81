<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.thresh</groupId>
    <artifactId>thresh</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>thresh-core</artifactId>
  <description>Tensors, models and solvers.</description>

  <properties>
    <module.name>dev.thresh.core</module.name>
    <surefire.useModulePath>false</surefire.useModulePath>
  </properties>

  <dependencies>
    <!-- Only the native libraries: they are called through java.lang.foreign, not JavaCPP. -->
    <dependency>
      <groupId>org.bytedeco</groupId>
      <artifactId>openblas</artifactId>
      <version>${openblas.version}</version>
      <classifier>${platform}</classifier>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Java has no generics over float and double, so each kernel is written once, as
           SomethingF64, and its single-precision twin is that text with F64 replaced by F32. -->
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <phase>generate-sources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <!-- A kernel that is gone from the source must not live on in an old checkout. -->
                <delete quiet="true">
                  <fileset dir="${project.build.directory}/generated-sources/kernels">
                    <present present="srconly" targetdir="${project.build.sourceDirectory}">
                      <globmapper from="*F32.java" to="*F64.java"/>
                    </present>
                  </fileset>
                </delete>
                <copy todir="${project.build.directory}/generated-sources/kernels" encoding="UTF-8">
                  <fileset dir="${project.build.sourceDirectory}" includes="**/?*F64.java"/>
                  <globmapper from="*F64.java" to="*F32.java"/>
                  <filterchain>
                    <replacestring from="F64" to="F32"/>
                  </filterchain>
                </copy>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>add-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>${project.build.directory}/generated-sources/kernels</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
