package manifest

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"podsweep/rules"
)

// An elsewhereError says that a path is in the image, or on a volume whose content
// the manifests do not hold.
type elsewhereError struct{ error }

func (e elsewhereError) Unwrap() error { return e.error }

// rulesAt returns the file at a path in the container, or those of the directory.
// Its error may be an elsewhereError, or wrap fs.ErrNotExist.
func (s sweeper) rulesAt(written string) ([]rules.Source, error) {
	at := s.absolute(written)
	files := map[string]rules.Source{}
	holder := s.mountOf(at)
	// A mount inside another hides that part of it, so the outer ones go first.
	for _, mount := range slices.SortedFunc(slices.Values(s.container.VolumeMounts), func(a, b corev1.VolumeMount) int { return len(a.MountPath) - len(b.MountPath) }) {
		root := s.absolute(mount.MountPath)
		if (holder == nil || mount.MountPath != holder.MountPath) && (mount.SubPath == "" || path.Dir(root) != at) {
			continue
		}
		content, err := s.filesOf(mount.Name)
		if err != nil {
			return nil, err
		}
		for name, source := range content {
			if rest, inside := within(path.Join("/", name), path.Join("/", mount.SubPath)); inside {
				files[path.Join(root, rest)] = source
			}
		}
	}
	var found []rules.Source
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if name == at || path.Dir(name) == at && !strings.HasPrefix(path.Base(name), ".") {
			found = append(found, files[name])
		}
	}
	switch {
	case found != nil:
	case holder == nil:
		return nil, elsewhereError{fmt.Errorf("it reads its rules from %s, where nothing is mounted (%w)", written, fs.ErrNotExist)}
	default:
		return nil, fmt.Errorf("it reads its rules from %s, which the volume %s does not have (%w); check PODSWEEP_RULES and the ConfigMap's keys", written, holder.Name, fs.ErrNotExist)
	}
	return found, nil
}

func (s sweeper) absolute(written string) string {
	if path.IsAbs(written) {
		return path.Clean(written)
	}
	return path.Join("/", s.container.WorkingDir, written)
}

// within returns the rest of an absolute path, after the directory.
func within(name, dir string) (rest string, inside bool) {
	return strings.CutPrefix(name+"/", strings.TrimSuffix(dir, "/")+"/")
}

// mountOf returns the innermost mount that holds an absolute path, or nil.
func (s sweeper) mountOf(at string) (found *corev1.VolumeMount) {
	for i, mount := range s.container.VolumeMounts {
		if _, inside := within(at, s.absolute(mount.MountPath)); inside && (found == nil || len(mount.MountPath) > len(found.MountPath)) {
			found = &s.container.VolumeMounts[i]
		}
	}
	return found
}

func (s sweeper) volume(name string) (corev1.Volume, error) {
	for _, volume := range s.job.Template.Spec.Volumes {
		if volume.Name == name {
			return volume, nil
		}
	}
	return corev1.Volume{}, fmt.Errorf("it mounts the volume %s, which the pod does not have; add it under volumes", name)
}

// filesOf returns a volume's files, by their paths in it.
func (s sweeper) filesOf(name string) (map[string]rules.Source, error) {
	volume, err := s.volume(name)
	if err != nil {
		return nil, err
	}
	parts := []corev1.VolumeProjection{{}}
	if from := volume.ConfigMap; from != nil {
		parts[0].ConfigMap = &corev1.ConfigMapProjection{LocalObjectReference: from.LocalObjectReference, Items: from.Items, Optional: from.Optional}
	} else if volume.Projected != nil {
		parts = volume.Projected.Sources
	}
	files := map[string]rules.Source{}
	for _, part := range parts {
		if part.ConfigMap == nil {
			return nil, elsewhereError{fmt.Errorf("its rules are on the volume %s, which is not a ConfigMap", name)}
		}
		if err := s.project(part.ConfigMap, files); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (s sweeper) project(from *corev1.ConfigMapProjection, files map[string]rules.Source) error {
	configMap := s.configMap(from.Name)
	if configMap == nil {
		return elsewhereError{fmt.Errorf("its rules are in the ConfigMap %s/%s, which is not in the manifests", s.CronJob.Namespace, from.Name)}
	}
	items := from.Items
	if len(items) == 0 {
		for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(configMap.Data)), maps.Keys(configMap.BinaryData)) {
			items = append(items, corev1.KeyToPath{Key: key, Path: key})
		}
	}
	for _, item := range items {
		content, found := configMap.BinaryData[item.Key]
		if value, isText := configMap.Data[item.Key]; isText {
			content, found = []byte(value), true
		}
		if err := s.manifests.spend(bytesPerValue + len(item.Path) + len(content)); err != nil {
			return err
		}
		if found {
			files[item.Path] = rules.Source{Name: "configmap/" + from.Name + "/" + item.Key, Data: content}
		} else if from.Optional == nil || !*from.Optional {
			return fmt.Errorf("it mounts the key %s, which the ConfigMap %s does not have; correct the volume's items", item.Key, from.Name)
		}
	}
	return nil
}
